class Root { constructor(job) { job(); } }
class Leaf extends Root { constructor() { super(async () => { const got = await 9; this.mark = got; }); } }
const leaf = new Leaf();
setTimeout(() => console.log(leaf.mark), 0);
