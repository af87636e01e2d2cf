export const Session: any = {};
export const state = { user: "" };
Session.current = function () {
  return state;
};
