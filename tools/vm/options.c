// SPDX-License-Identifier: MIT
#include <err.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "vm.h"

static const char usage[] =
	"usage: relume-vm [OPTION]... -- COMMAND [ARGUMENT]...\n"
	"Run a command of this machine in a virtual machine with simulated GPUs.\n"
	"\n"
	"  --gpu CHIP[,CHIP]   the GPUs, or none (default gf100; see relume-sim --help)\n"
	"  --driver NAME       relume (default), nouveau or none\n"
	"  --module-args ARGS  parameters for the driver\n"
	"  --guest FOLDER      boot another kernel: FOLDER has vmlinux, relume.cpio and relume.ko\n"
	"  --timeout SECONDS   give up after this long (default 1800; 0 for never)\n"
	"  --cpus N            virtual processors (default 1)\n"
	"  --host-cpu N        the host's processor to run them on (default: one with no other VM)\n"
	"  --memory MIB        guest memory (default 2048)\n"
	"  --kernel-log FILE   write all of the guest kernel's messages there\n"
	"  --sim ARGUMENT      pass an argument to relume-sim; may be repeated\n"
	"  --sim-log FILE      write relume-sim's messages there\n"
	"  --help              this text\n"
	"\n"
	"The exit status is the command's; 124 after a timeout; 125 after a kernel\n"
	"warning, a simulator violation or a failure of relume-vm itself.\n";

static const struct option long_options[] = {
	{ "gpu", required_argument, NULL, 'g' },
	{ "driver", required_argument, NULL, 'd' },
	{ "module-args", required_argument, NULL, 'p' },
	{ "guest", required_argument, NULL, 'G' },
	{ "timeout", required_argument, NULL, 't' },
	{ "cpus", required_argument, NULL, 'c' },
	{ "host-cpu", required_argument, NULL, 'H' },
	{ "memory", required_argument, NULL, 'm' },
	{ "kernel-log", required_argument, NULL, 'k' },
	{ "sim", required_argument, NULL, 's' },
	{ "sim-log", required_argument, NULL, 'l' },
	{ "help", no_argument, NULL, 'h' },
	{}
};

static unsigned int parse_number(const char *option, const char *text, long min, long max)
{
	char *end;
	long value = strtol(text, &end, 10);

	if (end == text || *end || value < min || value > max)
		errx(EXIT_VM_FAILED, "%s takes a whole number from %ld to %ld, not '%s'",
		     option, min, max, text);
	return value;
}

static void parse_gpus(struct string_list *gpus, const char *text)
{
	char *rest = format("%s", text);

	if (!strcmp(text, "none"))
		return;
	while (rest) {
		char *spec = strsep(&rest, ",");

		if (!*spec)
			errx(EXIT_VM_FAILED, "--gpu '%s' has an empty chip name", text);
		if (gpus->count == MAX_GPUS)
			errx(EXIT_VM_FAILED, "--gpu takes at most %d chips", MAX_GPUS);
		list_add(gpus, spec);
	}
}

static enum driver parse_driver(const char *name)
{
	if (!strcmp(name, "relume"))
		return DRIVER_RELUME;
	if (!strcmp(name, "nouveau"))
		return DRIVER_NOUVEAU;
	if (!strcmp(name, "none"))
		return DRIVER_NONE;
	errx(EXIT_VM_FAILED, "--driver takes relume, nouveau or none, not '%s'", name);
}

void parse_options(struct options *options, int argc, char **argv)
{
	const char *gpus = "gf100";
	int option;

	*options = (struct options) {
		.driver = DRIVER_RELUME,
		.module_args = "",
		.timeout_s = 1800,
		.cpus = 1,
		.host_cpu = ANY_CPU,
		.memory_mib = 2048,
	};

	while ((option = getopt_long(argc, argv, "+", long_options, NULL)) != -1) {
		switch (option) {
		case 'g':
			gpus = optarg;
			break;
		case 'd':
			options->driver = parse_driver(optarg);
			break;
		case 'p':
			options->module_args = optarg;
			break;
		case 'G':
			options->guest = realpath(optarg, NULL);
			if (!options->guest)
				err(EXIT_VM_FAILED, "cannot find the guest %s", optarg);
			break;
		case 't':
			options->timeout_s = parse_number("--timeout", optarg, 0, INT_MAX);
			break;
		case 'c':
			options->cpus = parse_number("--cpus", optarg, 1, 64);
			break;
		case 'H':
			options->host_cpu = (int)parse_number("--host-cpu", optarg, 0, INT_MAX);
			if (!is_allowed_cpu(options->host_cpu))
				errx(EXIT_VM_FAILED, "this process may not run on processor %s",
				     optarg);
			break;
		case 'm':
			options->memory_mib = parse_number("--memory", optarg, 256, 262144);
			break;
		case 'k':
			options->kernel_log = optarg;
			break;
		case 's':
			list_add(&options->sim_args, optarg);
			break;
		case 'l':
			options->sim_log = optarg;
			break;
		case 'h':
			fputs(usage, stdout);
			exit(EXIT_SUCCESS);
		default:
			errx(EXIT_VM_FAILED, "see relume-vm --help");
		}
	}
	if (optind == argc)
		errx(EXIT_VM_FAILED, "no command given; see relume-vm --help");

	options->command = argv + optind;
	parse_gpus(&options->gpus, gpus);
	options->prefix = installed_prefix();
	options->cwd = getcwd(NULL, 0);
	if (!options->cwd)
		err(EXIT_VM_FAILED, "cannot find the current folder");
}
