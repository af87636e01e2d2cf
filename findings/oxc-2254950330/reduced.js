const a = 0;
a = a && 0;
