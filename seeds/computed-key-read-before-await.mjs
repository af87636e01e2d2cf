async function fill(o) { const got = await 5; o[field] = got; console.log(o); }
fill({});
let field = String(Date.now() > 0);
export { field };
