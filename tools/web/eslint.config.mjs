// Paths are from the project's folder. Files named .mjs run in Node.js, and those named .js in a browser.
import js from "@eslint/js";
import globals from "globals";

export default [
    { ignores: ["build/", "**/node_modules/"] },
    js.configs.recommended,
    {
        linterOptions: { reportUnusedDisableDirectives: "error" },
        rules: {
            eqeqeq: "error",
            "no-eval": "error",
            "no-implied-eval": "error",
            "no-var": "error",
            "prefer-const": "error",
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
                    property,
                    message: "Make nodes instead, so that text is never taken for markup.",
                })),
            ],
        },
    },
    { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
    { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
    // Tests hand functions to the page.
    { files: ["tests/**/*.mjs"], languageOptions: { globals: globals.browser } },
];
