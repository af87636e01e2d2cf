import { x as a } from "data:text/javascript,console;export let x;export function m(){}export default[]";
a = 0;
