// SPDX-License-Identifier: MIT
/* Start and stop the two processes that make a machine: QEMU and relume-sim. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol.h"
#include "vm.h"

#define QEMU		"qemu-system-x86_64"

/* Every fourth slot has the same legacy interrupt line, which the simulator drives. */
#define GPU_SLOT(index)	(8 + 4 * (index))

/* How long the simulator may take to finish its trace once QEMU is gone. */
#define SIM_EXIT_S	20

/*
 * A bad page, an oops or a warning (taints B, D and W) stops the guest. Lockup
 * detectors are off because a busy host sets them off; the timeout stands in.
 * The rest shortens the boot.
 */
#define KERNEL_ARGS \
	"console=ttyS0 hostname=localhost panic=-1 panic_on_taint=0x2a0 " \
	"nowatchdog rcupdate.rcu_cpu_stall_suppress=1 no_timer_check tsc=reliable " \
	"mitigations=off cryptomgr.notests rcupdate.rcu_expedited=1 audit=0 lsm=capability " \
	"initcall_blacklist=jent_mod_init"

/* A program's arguments, and the descriptors that they name. */
struct launch {
	struct string_list argv;
	int fds[MAX_GPUS + 4];
	size_t fd_count;
	const char *preload;
	int cpu;
};

static int pass_fd(struct launch *launch, int fd)
{
	launch->fds[launch->fd_count++] = fd;
	return fd;
}

static void add_option(struct launch *launch, const char *name, const char *value)
{
	list_add_each(&launch->argv, name, value);
}

static void make_socket_pair(int ends[2])
{
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		err(EXIT_VM_FAILED, "cannot make a socket");
}

static int open_log(const char *path)
{
	int fd = path ? open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) :
			memfd_create("log", MFD_CLOEXEC);

	if (fd < 0)
		err(EXIT_VM_FAILED, "cannot write %s", path ?: "a log");
	return fd;
}

/* In QEMU's options a comma stands for itself only when doubled. */
static char *escape_commas(const char *text)
{
	const char *comma = strchr(text, ',');

	if (!comma)
		return format("%s", text);
	return format("%.*s,,%s", (int)(comma - text), text, escape_commas(comma + 1));
}

static char *guest_file(const struct options *options, const char *name)
{
	char *path = options->guest ? format("%s/%s", options->guest, name) :
				      format("%s/lib/relume-vm/%s", options->prefix, name);

	if (access(path, R_OK))
		err(EXIT_VM_FAILED, "cannot read %s (run make first)", path);
	return path;
}

static void add_computer(struct launch *qemu, const struct options *options)
{
	bool nouveau = options->driver == DRIVER_NOUVEAU;

	list_add_each(&qemu->argv, QEMU, "-nodefaults", "-no-user-config", "-no-reboot");
	add_option(qemu, "-display", "none");
	add_option(qemu, "-machine", "q35,memory-backend=ram,sata=off,smbus=off,i8042=off");
	add_option(qemu, "-object", format("memory-backend-memfd,id=ram,size=%uM",
					   options->memory_mib));
	/*
	 * The CPUs take turns on one thread. QEMU mistakes an access to a GPU while another
	 * thread's is under way for recursion, and drops it.
	 */
	add_option(qemu, "-accel", "tcg,thread=single");
	/* "Fast" string instructions are emulated a byte at a time; memcpy() must not pick them. */
	add_option(qemu, "-cpu", "max,la57=off,erms=off,fsrm=off");
	add_option(qemu, "-smp", format("%u", options->cpus));
	add_option(qemu, "-kernel", guest_file(options, "vmlinux"));
	add_option(qemu, "-initrd", guest_file(options, nouveau ? "nouveau.cpio" : "relume.cpio"));
	add_option(qemu, "-append",
		   format(KERNEL_ARGS " tsc_early_khz=%u loglevel=%d", measure_tsc_khz(),
			  options->kernel_log ? 8 : 5));
}

static void add_folder(struct launch *qemu, const char *tag, const char *path, bool writable)
{
	add_option(qemu, "-fsdev",
		   format("local,id=%s,path=%s,security_model=none,multidevs=remap,readonly=%s",
			  tag, escape_commas(path), writable ? "off" : "on"));
	add_option(qemu, "-device", format("virtio-9p-pci,fsdev=%s,mount_tag=%s", tag, tag));
}

static void add_host_access(struct launch *qemu, struct machine *machine,
			    const struct options *options)
{
	int port[2];

	add_folder(qemu, HOST_MOUNT_TAG, "/", false);
	add_folder(qemu, CWD_MOUNT_TAG, options->cwd, true);

	machine->console = open_log(options->kernel_log);
	add_option(qemu, "-serial",
		   format("file:/proc/self/fd/%d",
			  pass_fd(qemu, fcntl(machine->console, F_DUPFD_CLOEXEC, 0))));

	make_socket_pair(port);
	machine->port = port[0];
	add_option(qemu, "-chardev", format("socket,id=port,fd=%d", pass_fd(qemu, port[1])));
	add_option(qemu, "-device", "virtio-serial-pci,max_ports=2");
	add_option(qemu, "-device", "virtserialport,chardev=port");
}

/* By its descriptor, because LD_PRELOAD cannot hold a path with a space. */
static void preload(struct launch *launch, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		err(EXIT_VM_FAILED, "cannot read %s (run make first)", path);
	launch->preload = format("/proc/self/fd/%d", pass_fd(launch, fd));
}

/* The proxy device's own interrupt needs KVM, so the simulator sends MSIs over qtest. */
static void add_gpus(struct launch *qemu, struct launch *sim, const struct options *options)
{
	int ends[2];

	preload(qemu, format("%s/lib/relume-vm/no-kvm.so", options->prefix));
	list_add(&sim->argv, format("%s/bin/relume-sim", options->prefix));
	list_add_list(&sim->argv, &options->sim_args);

	/* The simulator moves only the threads that answer QEMU; its engines use every core. */
	if (qemu->cpu == ANY_CPU)
		qemu->cpu = choose_cpu();
	if (qemu->cpu != ANY_CPU)
		add_option(sim, "--cpu", format("%d", qemu->cpu));

	make_socket_pair(ends);
	add_option(qemu, "-chardev", format("socket,id=qtest,fd=%d", pass_fd(qemu, ends[0])));
	add_option(qemu, "-object", "qtest,id=interrupts,chardev=qtest,log=none");
	add_option(sim, "--qtest", format("%d", pass_fd(sim, ends[1])));

	for (size_t i = 0; i < options->gpus.count; i++) {
		make_socket_pair(ends);
		add_option(qemu, "-device", format("x-pci-proxy-dev,id=gpu%zu,addr=%zx,fd=%d", i,
						   GPU_SLOT(i), pass_fd(qemu, ends[0])));
		add_option(sim, "--gpu",
			   format("%d=%s", pass_fd(sim, ends[1]), options->gpus.items[i]));
	}
}

/*
 * The child dies with us however we end, and has a process group of its own so
 * that Ctrl-C reaches us alone.
 */
static void spawn(struct process *process, const struct launch *launch)
{
	pid_t parent = getpid();
	sigset_t none;

	process->pid = fork();
	if (process->pid < 0)
		err(EXIT_VM_FAILED, "cannot start %s", launch->argv.items[0]);
	if (process->pid) {
		for (size_t i = 0; i < launch->fd_count; i++)
			close(launch->fds[i]);
		return;
	}

	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent)
		_exit(EXIT_VM_FAILED);
	setpgid(0, 0);
	move_to_cpu(launch->cpu);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(process->log, STDOUT_FILENO);
	dup2(process->log, STDERR_FILENO);
	for (size_t i = 0; i < launch->fd_count; i++)
		fcntl(launch->fds[i], F_SETFD, 0);
	if (launch->preload)
		setenv("LD_PRELOAD", launch->preload, true);
	execvp(launch->argv.items[0], launch->argv.items);
	warn("cannot run %s", launch->argv.items[0]);
	_exit(EXIT_VM_FAILED);
}

void machine_start(struct machine *machine, const struct options *options)
{
	struct launch qemu = { .cpu = options->host_cpu }, sim = { .cpu = ANY_CPU };

	*machine = (struct machine) {
		.qemu.log = open_log(NULL),
		.sim.log = open_log(options->sim_log),
	};
	add_computer(&qemu, options);
	add_host_access(&qemu, machine, options);
	if (options->gpus.count) {
		add_gpus(&qemu, &sim, options);
		spawn(&machine->sim, &sim);
	}
	spawn(&machine->qemu, &qemu);
}

/* Whether this call saw the process end. */
static bool collect(struct process *process, int flags)
{
	if (!process->pid || waitpid(process->pid, &process->status, flags) <= 0)
		return false;
	process->pid = 0;
	return true;
}

static void terminate(struct process *process)
{
	if (process->pid)
		kill(process->pid, SIGKILL);
	collect(process, 0);
}

bool machine_ended(struct machine *machine)
{
	return collect(&machine->sim, WNOHANG) || collect(&machine->qemu, WNOHANG);
}

void machine_stop(struct machine *machine)
{
	const struct timespec limit = { .tv_sec = SIM_EXIT_S };
	sigset_t child_signal;

	terminate(&machine->qemu);

	sigemptyset(&child_signal);
	sigaddset(&child_signal, SIGCHLD);
	while (machine->sim.pid && !collect(&machine->sim, WNOHANG))
		if (sigtimedwait(&child_signal, NULL, &limit) < 0 && errno == EAGAIN)
			terminate(&machine->sim);
}
