class Page { static get url() { console.log("read"); } constructor() { new.target.url; } }
new Page(); console.log("end");
