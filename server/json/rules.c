#include "json/rules.h"

struct given {
    hx_rules rules;
    const cJSON *weights;
};

#define AT(member) FIELD_AT(struct given, rules.member)

static const char *const methods[] = {[HX_ORDER_WAIT] = "wait", [HX_ORDER_GAUGE] = "gauge", NULL};

static const struct field fields[] = {
    {"zoc", FIELD_BOOLEAN, AT(zoc)},
    {"pass_allies", FIELD_BOOLEAN, AT(pass_allies)},
    {"order", FIELD_CHOICE, AT(order), .choices = methods},
    {"gauge", FIELD_INTEGER, AT(gauge), .min = 1, .max = HX_MAX_AMOUNT},
    {"weights", FIELD_OBJECT, FIELD_AT(struct given, weights)},
    {0},
};

static const struct field weights[] = {
    {"idle", FIELD_INTEGER, AT(weights.idle), .min = 1, .max = HX_MAX_PERCENT},
    {"move", FIELD_INTEGER, AT(weights.move), .min = 1, .max = HX_MAX_PERCENT},
    {"attack", FIELD_INTEGER, AT(weights.attack), .min = 1, .max = HX_MAX_PERCENT},
    {"both", FIELD_INTEGER, AT(weights.both), .min = 1, .max = HX_MAX_PERCENT},
    {0},
};

bool rules_read(const struct decoder *decoder, const cJSON *node, hx_rules *rules)
{
    struct given given = {.rules = hx_rules_default()};
    if (node && !decode_object(decoder, node, "The rules", fields, &given))
        return false;
    if (given.weights && !decode_object(decoder, given.weights, "The weights", weights, &given))
        return problem_in_field(decoder->problem, "weights");
    *rules = given.rules;
    return true;
}

void rules_write(struct buffer *out, const hx_rules *rules)
{
    buffer_boolean(out, ",\"rules\":{\"zoc\":", rules->zoc);
    buffer_boolean(out, ",\"pass_allies\":", rules->pass_allies);
    buffer_string(out, ",\"order\":", methods[rules->order]);
    buffer_integer(out, ",\"gauge\":", rules->gauge);
    buffer_integer(out, ",\"weights\":{\"idle\":", rules->weights.idle);
    buffer_integer(out, ",\"move\":", rules->weights.move);
    buffer_integer(out, ",\"attack\":", rules->weights.attack);
    buffer_integer(out, ",\"both\":", rules->weights.both);
    buffer_text(out, "}}");
}
