let handle;
function start() { if (handle == null) { handle = (console.log("start"), 1); } }
start(); start();
