// One process and one browser serve all the tests.
import { after } from "node:test";
import { browser } from "./visit.mjs";
import "./page.mjs";
import "./block-eater.mjs";
import "./flying-sword.mjs";

after(() => browser.close());
