var a;
String.fromCodePoint(a);
