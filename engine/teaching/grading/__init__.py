"""Homework: an assignment, and the grading of students' files in processes that never hold the truth."""
