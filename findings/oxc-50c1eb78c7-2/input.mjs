console.log(1); throw 2; import 'data:text/javascript,console.log(3);export let x=1;export function m(){x++;return typeof this}export default[x]';
let a = -1e999; export { a as default }; 
a = /**! @preserve a */
4;
