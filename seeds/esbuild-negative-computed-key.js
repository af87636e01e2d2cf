console.log(Object.keys({ [-4]: "below" }));
