/* SPDX-License-Identifier: MIT */
#ifndef VM_H
#define VM_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "../common/text.h"

/* As timeout(1) has them. */
#define EXIT_TIMEOUT	124
#define EXIT_VM_FAILED	125

#define MAX_GPUS	5

enum driver { DRIVER_NONE, DRIVER_RELUME, DRIVER_NOUVEAU };

struct options {
	struct string_list gpus;
	struct string_list sim_args;
	enum driver driver;
	const char *module_args;
	/* The folder with vmlinux, DRIVER.cpio and DRIVER.ko, or NULL for the usual ones. */
	const char *guest;
	const char *kernel_log;
	const char *sim_log;
	unsigned int timeout_s;
	unsigned int cpus;
	int host_cpu;	/* or ANY_CPU */
	unsigned int memory_mib;
	char **command;
	char *cwd;
	/* The folder that holds bin/ and lib/. */
	char *prefix;
};

struct process {
	pid_t pid;	/* 0 once it has been waited for, or if it never ran */
	int status;
	int log;	/* its standard output and error */
};

struct machine {
	struct process qemu;
	struct process sim;
	int console;	/* the guest kernel's messages */
	int port;	/* frames to and from the guest's init */
};

struct outcome {
	bool exited;
	int status;
	char *failure;
};

void parse_options(struct options *options, int argc, char **argv);

#define ANY_CPU (-1)

bool is_allowed_cpu(int cpu);
/* A host processor, if possible one that no other relume-vm uses. */
int choose_cpu(void);
void move_to_cpu(int cpu);
unsigned int measure_tsc_khz(void);

void machine_start(struct machine *machine, const struct options *options);
/* Whether QEMU or the simulator has ended. */
bool machine_ended(struct machine *machine);
void machine_stop(struct machine *machine);

/* Sends the job and relays the streams on other threads; raises SIGUSR1 at the end. */
void relay_start(int port, const struct options *options);
/* What the guest reported; to be called once the machine has stopped. */
struct outcome relay_finish(void);

#endif
