"""Findings as a page, a workbook or JSON."""

from seedsort.reporting.findings import Accuracy, Breakdown, Findings, Group, Share, Trend
from seedsort.reporting.report import Report

__all__ = ["Accuracy", "Breakdown", "Findings", "Group", "Report", "Share", "Trend"]
