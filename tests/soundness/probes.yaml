applies_to: user
functions:
  - names: [see_signed, see_unsigned, see_int, see_pointer, see_record, see_text, see_buffer, input]
    effect: none
