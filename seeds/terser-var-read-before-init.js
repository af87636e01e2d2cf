(function () { var before = level(); var loud = 1; console.log(before, level()); function level() { return loud ? "high" : "low"; } })();
