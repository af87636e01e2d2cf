function ping() { console.log("ping"); return 1; }
class Kid extends Object { constructor() { class Nest { [(this, ping())]() {} } super(); this.n = [Nest, Nest]; } }
try { new Kid(); console.log("built"); } catch (e) { console.log(e.name); }
