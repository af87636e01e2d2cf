function* feed() { console.log("pulled"); }
const sink = () => {};
sink(...feed()); sink(...feed()); console.log("end");
