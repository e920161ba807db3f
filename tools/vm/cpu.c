// SPDX-License-Identifier: MIT
/*
 * Every register access is a round trip between QEMU and the simulator, and
 * takes less than half as long when both run on one processor.
 */
#include <sched.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "vm.h"

/* The claim is an abstract socket's name, which lapses however we end. */
static bool claim(int cpu)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, "relume-vm-cpu-%d", cpu);
	if (!bind(fd, (struct sockaddr *)&address, sizeof(address)))
		return true;
	close(fd);
	return false;
}

bool is_allowed_cpu(int cpu)
{
	cpu_set_t allowed;

	return !sched_getaffinity(0, sizeof(allowed), &allowed) && CPU_ISSET(cpu, &allowed);
}

int choose_cpu(void)
{
	int current = sched_getcpu();
	cpu_set_t allowed;

	if (current < 0 || sched_getaffinity(0, sizeof(allowed), &allowed))
		return ANY_CPU;
	for (int i = 0; i < CPU_SETSIZE; i++) {
		int cpu = (current + i) % CPU_SETSIZE;

		if (CPU_ISSET(cpu, &allowed) && claim(cpu))
			return cpu;
	}
	return current;
}

/* Only speed depends on this. */
void move_to_cpu(int cpu)
{
	cpu_set_t only;

	if (cpu == ANY_CPU)
		return;
	CPU_ZERO(&only);
	CPU_SET(cpu, &only);
	sched_setaffinity(0, sizeof(only), &only);
}
