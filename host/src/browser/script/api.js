// What the host calls.
Object.defineProperty(window, "__explore", {
  value: {
    ageClock,
    aim,
    aimThrough,
    attachFile,
    attachGivenFile,
    look,
    whereabouts,
    connection,
    seedStorage,
    dropFocus,
    focusField,
    mark,
    outline,
    quiet,
    setValue,
    snapshot,
    spoilTokens,
  },
});
