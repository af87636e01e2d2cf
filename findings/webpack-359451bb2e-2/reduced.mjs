throw 0;
import "data:text/javascript,console.log();export let x;export function m(){}export default[]";
