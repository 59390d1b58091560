"use strict";

const js = require("@eslint/js");

module.exports = [
    { ignores: ["build*/**", "**/.rdmaxref/**"] },
    js.configs.recommended,
    {
        rules: {
            eqeqeq: "error",
            "no-var": "error",
            "prefer-const": "error",
            // The type check knows the browser's names, and those that the scripts share.
            "no-undef": "off",
            // Text from the index must stay text.
            "no-restricted-properties": [
                "error",
                { property: "innerHTML" },
                { property: "outerHTML" },
                { property: "insertAdjacentHTML" },
            ],
        },
    },
    {
        files: ["webui/assets/*.js"],
        languageOptions: { sourceType: "script" },
        rules: { "no-unused-vars": ["error", { vars: "local" }] },
    },
];
