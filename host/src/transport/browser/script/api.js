// What the host calls.
Object.defineProperty(window, "__explore", {
  value: {
    ageClock,
    aim,
    aimThrough,
    select,
    readLocation,
    connection,
    cover,
    uncover,
    shownTexts,
    seedStorage,
    dropFocus,
    focusField,
    mark,
    operate,
    outline,
    proceed,
    quiet,
    snapshot,
    spoilTokens,
  },
});
