#include "json/decode.h"

#include <inttypes.h>
#include <stdlib.h>

#define ABSENT INT32_MIN

static bool refuse(const struct decoder *decoder, const cJSON *node, const struct field *field)
{
    struct source source = document_source(decoder->document, node);
    if (!source.text)
        return problem_no_memory(decoder->problem);
    return field_refuse_value(field, source.text, source.length, decoder->problem);
}

static bool read_whole(const cJSON *node, int64_t *value)
{
    if (!cJSON_IsNumber(node) ||
        !(node->valuedouble >= -FIELD_MAX_INTEGER && node->valuedouble <= FIELD_MAX_INTEGER))
        return false;
    *value = (int64_t)node->valuedouble;
    return (double)*value == node->valuedouble;
}

static bool read_span(const cJSON *node, const struct field *field, int32_t *span)
{
    const cJSON *first = cJSON_IsArray(node) ? node->child : NULL;
    int64_t least, greatest;
    if (!first || !read_whole(first, &least) || !read_whole(first->next, &greatest) ||
        first->next->next || least < field->min || least > greatest || greatest > field->max)
        return false;
    memcpy(span, (int32_t[]){(int32_t)least, (int32_t)greatest}, 2 * sizeof *span);
    return true;
}

static bool decode_source(const struct decoder *decoder, const cJSON *node,
                          const struct field *field, void *into)
{
    struct source source = document_source(decoder->document, node);
    if (!source.text)
        return problem_no_memory(decoder->problem);
    if ((int64_t)source.length > field->max)
        return problem_set(decoder->problem, PROBLEM_OVER_LIMIT,
                           "\"%s\" takes %zu bytes, and the limit is %" PRId64 ". Shorten it.",
                           field->name, source.length, field->max);
    if (source.depth > DECODE_MAX_SOURCE_DEPTH)
        return problem_set(decoder->problem, PROBLEM_OVER_LIMIT,
                           "\"%s\" is nested more than %d deep. Flatten it.", field->name,
                           DECODE_MAX_SOURCE_DEPTH);
    field_store(field, into, &source.text);
    return true;
}

bool decode_place(const struct decoder *decoder, const cJSON *node, const struct field *fields,
                  hx_layout layout, struct place *place)
{
    *place = (struct place){.q = ABSENT, .r = ABSENT, .col = ABSENT, .row = ABSENT, .tile = -1};
    if (!decode_object(decoder, node, "A cell", fields, place))
        return false;
    int axial = (place->q != ABSENT) + (place->r != ABSENT);
    int offset = (place->col != ABSENT) + (place->row != ABSENT);
    if (axial == 2 && !offset)
        place->hex = (hx_hex){place->q, place->r};
    else if (offset == 2 && !axial)
        place->hex = hx_hex_from_offset(layout, (hx_offset){place->col, place->row});
    else
        return problem_set(decoder->problem,
                           axial + offset < 2 ? PROBLEM_MISSING_FIELD : PROBLEM_INVALID,
                           "A cell needs \"q\" and \"r\", or else \"col\" and \"row\".");
    return true;
}

static bool decode_cell(const struct decoder *decoder, const cJSON *node, const struct field *field,
                        const struct field *members, hx_cell *cell)
{
    const hx_map *map = decoder->map;
    struct place place;
    if (read_whole(node, &place.tile))
        return cell_find_tile(map, place.tile, cell, decoder->problem);
    if (!cJSON_IsObject(node))
        return refuse(decoder, node, field);
    if (!decode_place(decoder, node, members, hx_map_describe(map)->layout, &place) ||
        !cell_find_hex(map, place.hex, cell, decoder->problem))
        return false;
    if (place.tile < 0 || place.tile == hx_cell_tile(map, *cell))
        return true;
    problem_set(decoder->problem, PROBLEM_INVALID,
                "This cell's id is %d. Correct or remove \"id\".", hx_cell_tile(map, *cell));
    return problem_in_field(decoder->problem, "id");
}

hx_cell *decode_path(const struct decoder *decoder, const cJSON *array, int32_t *count)
{
    static const struct field step = {.name = "path[]", .type = FIELD_CELL};
    static const struct field members[] = {
        PLACE_FIELDS,
        {"dir", FIELD_NAME, FIELD_AT(struct place, name)},
        {"id", FIELD_INTEGER, FIELD_AT(struct place, tile), .max = INT32_MAX},
        {0},
    };
    hx_cell *cells = decode_room(decoder, array, sizeof *cells, count);
    int32_t index = 0;
    for (const cJSON *item = array->child; cells && item; item = item->next, index++) {
        if (!decode_cell(decoder, item, &step, members, &cells[index])) {
            problem_in_item(decoder->problem, index);
            free(cells);
            return NULL;
        }
    }
    return cells;
}

static bool check_length(const struct decoder *decoder, const cJSON *array,
                         const struct field *field)
{
    int count = field->max ? cJSON_GetArraySize(array) : 0;
    return count <= field->max ||
           problem_set(decoder->problem, PROBLEM_OVER_LIMIT,
                       "\"%s\" has %d items, and the limit is %" PRId64 ". Send fewer.",
                       field->name, count, field->max);
}

bool decode_value(const struct decoder *decoder, const cJSON *node, const struct field *field,
                  void *into)
{
    static const struct field coordinates[] = {PLACE_FIELDS, {0}};

    void *member = (char *)into + field->offset;
    bool taken = true;
    int64_t number;
    switch (field->type) {
    case FIELD_INTEGER:
        taken = read_whole(node, &number) && field_store_integer(field, into, number);
        break;
    case FIELD_BOOLEAN:
        taken = cJSON_IsBool(node);
        *(bool *)member = cJSON_IsTrue(node);
        break;
    case FIELD_NAME:
    case FIELD_CHOICE:
        taken = cJSON_IsString(node) && field_store_text(field, into, node->valuestring);
        break;
    case FIELD_CELL:
        return decode_cell(decoder, node, field, coordinates, member);
    case FIELD_SPAN:
        taken = read_span(node, field, member);
        break;
    case FIELD_SOURCE:
        return decode_source(decoder, node, field, into);
    case FIELD_ARRAY:
        taken = cJSON_IsArray(node);
        if (taken && !check_length(decoder, node, field))
            return false;
        field_store(field, into, &node);
        break;
    case FIELD_OBJECT:
        taken = cJSON_IsObject(node);
        /* fall through */
    case FIELD_ANY:
        field_store(field, into, &node);
    }
    return taken || refuse(decoder, node, field);
}

static bool expect_object(const struct decoder *decoder, const cJSON *node, const char *what)
{
    if (cJSON_IsObject(node))
        return true;
    const char *kind = cJSON_IsArray(node)    ? "an array"
                       : cJSON_IsString(node) ? "text"
                       : cJSON_IsNumber(node) ? "a number"
                       : cJSON_IsBool(node)   ? "true or false"
                                              : "null";
    return problem_set(decoder->problem, PROBLEM_INVALID, "%s must be a JSON object, not %s.", what,
                       kind);
}

static bool refuse_missing(const struct decoder *decoder, const char *what,
                           const struct field *field)
{
    field_refuse_absence(field, what, decoder->problem);
    return problem_in_field(decoder->problem, field->name);
}

/* `defaults` is NULL for a whole object, and set for changes to one. */
static bool decode_members(const struct decoder *decoder, const cJSON *node, const char *what,
                           const struct field *fields, void *into, const void *defaults)
{
    if (!expect_object(decoder, node, what))
        return false;
    bool given[FIELD_MAX_COUNT] = {false};
    for (const cJSON *member = node->child; member; member = member->next) {
        const struct field *field = field_find(fields, member->string);
        if (!field && decoder->lenient)
            continue;
        if (!field) {
            field_refuse_name(fields, "field", member->string, PROBLEM_UNKNOWN_FIELD,
                              decoder->problem);
            return problem_in_field(decoder->problem, member->string);
        }
        given[field - fields] = true;
        if (cJSON_IsNull(member) && !field->required && !field->takes_null) {
            if (defaults)
                field_store(field, into, (const char *)defaults + field->offset);
        } else if (!decode_value(decoder, member, field, into)) {
            return problem_in_field(decoder->problem, field->name);
        }
    }
    for (const struct field *field = fields; field->name && !defaults; field++)
        if (field->required && !given[field - fields])
            return refuse_missing(decoder, what, field);
    return true;
}

bool decode_object(const struct decoder *decoder, const cJSON *node, const char *what,
                   const struct field *fields, void *into)
{
    return decode_members(decoder, node, what, fields, into, NULL);
}

bool decode_changes(const struct decoder *decoder, const cJSON *node, const struct field *fields,
                    void *into, const void *defaults)
{
    return decode_members(decoder, node, "The changes", fields, into, defaults);
}

bool decode_member(const struct decoder *decoder, const cJSON *node, const char *what,
                   const struct field *field, void *into)
{
    struct decoder lenient = *decoder;
    lenient.lenient = true;
    return decode_object(&lenient, node, what, (const struct field[]){*field, {0}}, into);
}

bool decode_key(const struct decoder *decoder, const cJSON *member, const char *what)
{
    size_t length = strlen(member->string);
    return (length && length <= HX_MAX_NAME) ||
           problem_set(decoder->problem, PROBLEM_INVALID,
                       "%s must be 1 to %d bytes long, and this one has %zu.", what, HX_MAX_NAME,
                       length);
}

void *decode_room(const struct decoder *decoder, const cJSON *node, size_t size, int32_t *count)
{
    *count = cJSON_GetArraySize(node);
    void *room = calloc((size_t)*count + 1, size);
    if (!room)
        problem_no_memory(decoder->problem);
    return room;
}
