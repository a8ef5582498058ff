/** @type {string[]} The server fills in this list as it serves the file. */
const enabled = [];

/** @param {string} id The id of a switch in `server/bugs.rs`. */
export const isOn = (id) => enabled.includes(id);
