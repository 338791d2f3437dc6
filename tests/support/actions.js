export const END_TURN = { type: 'end_turn' };

/** An action on the skirmish whose entry has about `bytes` bytes, up to 16,000. */
export const bulkyAction = (bytes) => ({
  type: 'update_unit',
  unit: 'hero',
  set: { data: { filler: 'x'.repeat(bytes) } },
});
