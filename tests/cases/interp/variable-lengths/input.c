void see(long);
void see_buffer(const void *);

void size(int n) { char text[n]; see(sizeof text); see(sizeof text[0]); see_buffer(text); }
void fixed_rows(int n) { int rows[n][3]; see(sizeof rows); see(sizeof rows[0]); }
void operand(int n) { int rows[4][n], i = 0; see(sizeof rows[i++]); see(i); }
void type_name(void) { int n = 1; (void)sizeof(char[n++]); see(n); }
void not_evaluated(void) { int n = 1, fixed[2]; (void)sizeof fixed[n++]; see(n); }
void each_length(void) { int n = 1, m = 1; char rows[n++][m++]; see(n + m); }
void in_typedef(void) { int n = 1; typedef char row[n++]; row first, second; see(n); }
void in_pointer(void *p) { int n = 1; char (*row)[n++] = p; see(n); }
void in_cast(void *p) { int n = 1; p = (char (*)[n++])p; see(n); }
static void in_parameter(int n, char (*row)[n++]) { see(n); }
void caller(void) { in_parameter(1, 0); }
void in_typeof(int m) { int n = 1, rows[2][m]; __typeof__(rows[n++]) row; see(n); }
void plain_typeof(int m) { int n = 1; __typeof__(n++) row[m]; see(n); }
void step(int n) { char rows[3][n]; see(rows[1] - rows[0]); see_buffer(rows[1]); see_buffer(rows + 1); }
#define SAME_TYPE(x) __typeof__(x) row[m]
#define NEXT(x) (x++)
void typeof_in_macro(int m) { int n = 1; SAME_TYPE(n++); see(n); }
void length_in_macro(void) { int n = 1; char row[NEXT(n)]; see(n); }
void typedef_once(void) { int n = 1; typedef char row[n++]; (void)sizeof(row); see(n); }
