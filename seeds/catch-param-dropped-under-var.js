var item = "outer"; try { JSON.parse("{"); } catch (item) { var [item] = ["inner"]; } console.log(item);
