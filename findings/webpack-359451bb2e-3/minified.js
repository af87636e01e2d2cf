var a,b;
//! aconsole.log(1);