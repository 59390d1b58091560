/* Declared here, since libibumad's header is not among the packages of the tests. */
struct umad_ca {
    int numports;
};
int umad_get_ca(const char *name, struct umad_ca *ca);
int umad_release_ca(struct umad_ca *ca);

int count_ports(void)
{
    struct umad_ca ca;

    if (umad_get_ca(0, &ca))
        return -1;
    if (!ca.numports)
        return -1; /* BUG: resource-leak */
    umad_release_ca(&ca);
    return 0;
}
