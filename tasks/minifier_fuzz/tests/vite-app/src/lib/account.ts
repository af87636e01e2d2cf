import { Session, state } from "./session";

export function logIn(user: string): string {
  Session.current().user = user;
  return state.user;
}
