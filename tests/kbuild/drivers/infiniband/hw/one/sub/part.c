int one_part;
