applies_to: user
functions:
  - names: [see_signed, see_unsigned, see_int, see_pointer, see_record, input]
    effect: none
