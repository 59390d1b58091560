rules:
  - id: parse-error
    severity: error
    summary: a file did not parse, so it is not checked in full
    contract: >-
      Silence must mean that the code was checked. The functions of such a file that did parse are
      still checked; those in which the compiler dropped code are not. A missing header costs only the
      expressions that look into its types. What the build's -Werror makes an error counts too.
    advice: >-
      Install the missing headers, give the compiler's flags after '--', or name a
      compile_commands.json.
    wrong: |
      #include "config.h"   /* made by configure, which has not run */
    right: |
      /* rdmaxref lint src -- -Ibuild */
      #include "config.h"
    checker: parse-errors
