int log_line(const char *module, const char *file);
