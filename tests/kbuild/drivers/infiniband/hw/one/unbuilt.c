int never_built;
