// What the host calls.
Object.defineProperty(window, "__explore", {
  value: {
    ageClock,
    aim,
    aimThrough,
    attachFile,
    attachGivenFile,
    select,
    readLocation,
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
