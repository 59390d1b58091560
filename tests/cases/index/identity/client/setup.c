static int count;
struct state {
    int status;
};
int setup(struct state *state)
{
    return count = state->status;
}
