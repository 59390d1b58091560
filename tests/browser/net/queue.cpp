#include "queue.h"
namespace net {
int Queue::made;
face::face(int size) : state(State::Idle) { depth = size; made++; }
face::~face() { made--; }
int face::post(int count)
{
	state = State::Busy;
	return depth += count;
}
}
int drive(net::Queue &queue)
{
	net::Box<int> box{2};
	net::face own(1);
	auto twice = [&](int n) { return own(n) + own(n); };
	return queue.post(box.get()) + queue.post("x") + twice(1) + (queue == own);
}
