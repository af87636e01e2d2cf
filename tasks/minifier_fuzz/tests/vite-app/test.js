import { deepEqual } from "node:assert/strict";
import "./dist/main.js";

deepEqual(await globalThis.shop(["ann", "bob"]), ["waiting: bob; serving: ann", "ada", 2]);
