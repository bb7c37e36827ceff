from tests.support.readings import library, stocked, tavily, web

__all__ = ["library", "stocked", "tavily", "web"]
