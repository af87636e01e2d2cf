function route(n) { switch (7) { case n: console.log("dynamic"); case 8: console.log("fell"); break; case 7: console.log("literal"); } }
route(7);
route(0);
