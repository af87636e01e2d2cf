(function () { const tone = 1; (function () { eval("var tone = 2"); console.log(tone); })(); })();
