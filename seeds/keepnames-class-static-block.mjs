const Gadget = class { static { console.log("is", this.name); } };
