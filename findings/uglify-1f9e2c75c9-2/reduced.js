var a;
(a?.["a"]).p;
