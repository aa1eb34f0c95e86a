import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      // The report's files share one scope, in which `tsc` finds what is undefined.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({
          property,
          message: "Users' text must stay text.",
        })),
      ],
    },
  },
  { files: ["**/*.js"], languageOptions: { sourceType: "script" } },
];
