int other_protocol;
