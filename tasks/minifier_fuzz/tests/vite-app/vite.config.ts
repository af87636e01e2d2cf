import { defineConfig } from "vite";

export default defineConfig({
  build: {
    modulePreload: false,
    rolldownOptions: { input: "src/main.ts", output: { entryFileNames: "main.js" } },
  },
});
