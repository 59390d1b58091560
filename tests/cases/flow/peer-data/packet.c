struct sk_buff {
    unsigned char *data;
    unsigned priority;
};

int copy_from_sockptr(void *to, void *from, unsigned long size);
void use(unsigned value);

static void pass_on(unsigned value)
{
    use(value);
}

void receive(struct sk_buff *skb, void *option)
{
    unsigned value;

    pass_on(skb->data[1]);
    use(skb->priority);
    if (!copy_from_sockptr(&value, option, sizeof value))
        use(value);
}
