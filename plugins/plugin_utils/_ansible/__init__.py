"""What Upstep needs of Ansible that has no public interface. Private."""
